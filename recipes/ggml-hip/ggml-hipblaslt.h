// Products of halves or bfloat16 into floats, through hipBLASLt. It is opened at first use, since only some GPUs need it.
#pragma once

#include "ggml-strided-gemm.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

class ggml_hipblaslt {
  public:
    // Never destroyed, like its handles: at exit, hipBLASLt may end before the last backend does.
    static ggml_hipblaslt & get() {
        static auto * const instance = new ggml_hipblaslt;
        return *instance;
    }

    // C holds floats; if this returns false, any.
    bool multiply(ggml_backend_cuda_context & ctx, const ggml_strided_gemm & p) {
        void * const handle = handle_for(ctx.device, ctx.stream());
        return handle && p.for_each_piece(longest_side, [&](const ggml_strided_gemm & piece) { return multiply(ctx, handle, piece); });
    }

    // For a stream that is about to be destroyed.
    void release(int device, cudaStream_t stream) {
        std::lock_guard<std::mutex> lock(mutex);
        if (auto entry = in_use.extract(stream); entry && entry.mapped()) {
            (void) cudaStreamSynchronize(stream);
            spare[device].push_back(entry.mapped());
        }
    }

  private:
    // On gfx12, a workgroup's y and z have 16 bits, and hipBLASLt lets them wrap. z counts the batch,
    // and y the tiles of at least 16 columns, times the parts that a long sum is split into.
    static constexpr int64_t longest_side = 16384;

    bool multiply(ggml_backend_cuda_context & ctx, void * handle, const ggml_strided_gemm & p) {
        const ggml_strided_gemm::axis & batch = p.batch();
        // not ggml's own names, which are of another enum in HIP 6
        const hipDataType type = p.type == CUDA_R_16F ? HIP_R_16F : HIP_R_16BF;
        const owned a = layout(type,      p.k, p.m, p.lda, batch.count, batch.a);
        const owned b = layout(type,      p.k, p.n, p.ldb, batch.count, batch.b);
        const owned c = layout(HIP_R_32F, p.m, p.n, p.ldc, batch.count, batch.c);
        const owned operation = transposing_a();
        if (!a || !b || !c || !operation) {
            return false;
        }

        // that of hipBLAS, which works on the same stream
        void * const workspace = ctx.cublas_workspaces[ctx.device][ctx.curr_stream_no];
        const size_t workspace_size = workspace ? ctx.cublas_workspace_sizes[ctx.device] : 0;
        const float alpha = 1.0f, beta = 0.0f;
        const bool done = p.for_each_call([&](const void * a_at, const void * b_at, void * c_at) {
            return Matmul(handle, operation.get(), &alpha, a_at, a.get(), b_at, b.get(), &beta, c_at, c.get(), c_at, c.get(),
                          /*algo =*/ nullptr, workspace, workspace_size, ctx.stream()) == 0;
        });
        if (!done) {
            (void) cudaGetLastError();
        }
        return done;
    }

    using owned = std::unique_ptr<void, int (*)(void *)>;
    enum { desc_transa = 0, layout_batch_count = 0, layout_strided_batch_offset = 1 };

    // Those of libhipblaslt.so.1, whose headers this library is built without.
    int (*Create)(void **) = nullptr;
    int (*MatmulDescCreate)(void **, hipblasComputeType_t, hipDataType) = nullptr;
    int (*MatmulDescSetAttribute)(void *, int, const void *, size_t) = nullptr;
    int (*MatmulDescDestroy)(void *) = nullptr;
    int (*MatrixLayoutCreate)(void **, hipDataType, uint64_t, uint64_t, int64_t) = nullptr;
    int (*MatrixLayoutSetAttribute)(void *, int, const void *, size_t) = nullptr;
    int (*MatrixLayoutDestroy)(void *) = nullptr;
    int (*Matmul)(void *, void *, const void *, const void *, void *, const void *, void *, const void *, const void *, void *,
                  void *, void *, const void *, void *, size_t, hipStream_t) = nullptr;

    std::mutex mutex;
    bool tried = false, opened = false;
    // Kernels synchronise through a handle's memory, so no two streams share one. Null where none could be made.
    std::map<cudaStream_t, void *> in_use;
    std::map<int, std::vector<void *>> spare;

    // Not through the log, which the tools hide by default.
    static void warn(const char * cause, const char * fix) {
        fprintf(stderr, "warning: F16 and BF16 batches will not use the matrix cores: %s\nFix: %s\n", cause, fix);
    }

    bool open() {
        // as in AMD's rocBLAS
        if (const char * wanted = getenv("ROCBLAS_USE_HIPBLASLT"); wanted && strcmp(wanted, "0") == 0) {
            return false;
        }
        // by its path, or another ROCm's that is loaded would do
        Dl_info self;
        const std::string path = dladdr((const void *) &get, &self) ? self.dli_fname : "";
        void * const library = dlopen((path.substr(0, path.rfind('/') + 1) + "libhipblaslt.so.1").c_str(), RTLD_NOW);
#define FIND(name) (name = (decltype(name)) dlsym(library, "hipblasLt" #name))
        if (library && FIND(Create) && FIND(Matmul) && FIND(MatmulDescCreate) && FIND(MatmulDescSetAttribute) && FIND(MatmulDescDestroy) &&
                FIND(MatrixLayoutCreate) && FIND(MatrixLayoutSetAttribute) && FIND(MatrixLayoutDestroy)) {
            return true;
        }
#undef FIND
        warn(dlerror(), "conda install --force-reinstall libhipblaslt");
        return false;
    }

    void * handle_for(int device, cudaStream_t stream) {
        std::lock_guard<std::mutex> lock(mutex);
        if (!std::exchange(tried, true)) {
            opened = open();
        }
        if (!opened) {
            return nullptr;
        }
        const auto [entry, is_new] = in_use.try_emplace(stream);
        if (is_new && !spare[device].empty()) {
            entry->second = spare[device].back();
            spare[device].pop_back();
        } else if (is_new) {
            // it clears the handle's memory on the null stream, for which ours do not wait
            if (Create(&entry->second) != 0 || hipStreamSynchronize(nullptr) != hipSuccess) {
                entry->second = nullptr;
                (void) cudaGetLastError();
                warn("hipBLASLt could not start", "leave more of the GPU's memory free, or run rocm-doctor");
            }
        }
        return entry->second;
    }

    owned layout(hipDataType type, int64_t rows, int64_t columns, int64_t ld, int32_t count, int64_t stride) const {
        void * made = nullptr;
        owned result(MatrixLayoutCreate(&made, type, rows, columns, ld) == 0 ? made : nullptr, MatrixLayoutDestroy);
        if (result && (MatrixLayoutSetAttribute(made, layout_batch_count, &count, sizeof(count)) != 0 ||
                       MatrixLayoutSetAttribute(made, layout_strided_batch_offset, &stride, sizeof(stride)) != 0)) {
            result.reset();
        }
        return result;
    }

    owned transposing_a() const {
        const int32_t transposed = HIPBLAS_OP_T;
        void * made = nullptr;
        owned result(MatmulDescCreate(&made, HIPBLAS_COMPUTE_32F, HIP_R_32F) == 0 ? made : nullptr, MatmulDescDestroy);
        if (result && MatmulDescSetAttribute(made, desc_transa, &transposed, sizeof(transposed)) != 0) {
            result.reset();
        }
        return result;
    }
};
