# An image with the stack and nothing else. See docs/install.md.
#   docker build -f examples/Dockerfile --build-arg GFX=gfx1100 -t llm channel
FROM mambaorg/micromamba:2 AS installer
USER root
# No GPU is visible during a build, so the targets must be named: gfx1100, or "gfx1100 gfx1030".
ARG GFX
ARG PACKAGES="python=3.13 llama-cpp-python llama-cpp-python-server"
# The build context, or the URL of a published channel.
ARG CHANNEL=file:///channel
ARG CONDA_FORGE=conda-forge
# micromamba ignores a failed link script, so the doctor has the last word.
RUN --mount=type=bind,target=/channel \
    : "${GFX:?is required. Pass --build-arg GFX=gfx1100, or what rocm-stack detect names.}" && \
    set -f && \
    micromamba create --yes --prefix /opt/env --override-channels --strict-channel-priority \
        --channel "$CHANNEL" --channel "$CONDA_FORGE" $PACKAGES \
        $(printf 'rocm-%s ' $(echo "$GFX" | tr 'A-Z,;' 'a-z  ')) && \
    /opt/env/bin/rocm-doctor linkage

FROM debian:12-slim
COPY --from=installer /opt/env /opt/env
ENV PATH=/opt/env/bin:$PATH
# A container that was started without its GPU then fails, and does not run on the CPU.
ENV ROCM_STACK_REQUIRE_GPU=1
CMD ["rocm-doctor"]
