"""Each recipe's own build number, as `derive --published` raises it."""

import pytest

from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.channel import filling, numbering
from rocm_stack.config.variants import Variants
from solver.clients import User, install_clients
from user import edit


def names_of(builds):
    made = ((build, build.package.rendered["build"]) for build in builds)
    return [
        f"{b.package.name}-{b.package.version}-{m['string'].partition('h')[0]}"
        f"h{b.inputs_hash}_{m['number']}.conda"
        for b, m in made
    ]


def raised_against(checkout, names):
    files = [checkout.root / "linux-64" / name for name in names]
    variants, asked = Variants.load(checkout.root), {"7.2": ["gfx1100"]}
    raised = numbering.raise_numbers(variants, files, asked, checkout.root / "channel")
    return {file.parent.name for file in raised}


def test_a_patch_of_llama_cpp_raises_it_and_its_dependents_once(real_recipes):
    before = filling.plan_builds(Variants.load(real_recipes.root), "7.2", ["gfx1100"], None)
    patch = min(real_recipes.root.glob("recipes/llama.cpp/patches/*"))
    edit(patch, "Subject: ", "Subject: Really ")
    assert raised_against(real_recipes, names_of(before)) == {"llama.cpp", "llama-cpp-python"}
    assert raised_against(real_recipes, names_of(before)) == set()


def test_a_number_that_two_versions_share_raises_what_is_built_on_either(checkout):
    for name, host in ("demo-lib", []), ("demo-app", ["demo-lib"]):
        checkout.recipe(name, host=host, per_rocm=True)
    variants = Variants.load(checkout.root)
    builds = filling.asked_for(variants, "gfx1100", "all", (), None)
    # The published library for 6.4 is another, with a number that is far ahead.
    names = [*names_of(builds), "demo-lib-1-rocm64_h0123456789_7.conda"]
    assert raised_against(checkout, names) == {"demo-lib", "demo-app"}
    assert "| int + 8 }}" in (checkout.root / "recipes/demo-lib/recipe.yaml").read_text()
    assert "| int + 1 }}" in (checkout.root / "recipes/demo-app/recipe.yaml").read_text()


@pytest.mark.parametrize("client", ["conda", "micromamba"])
@pytest.mark.full_for("^conda")
def test_a_change_uploads_itself_and_its_dependents_and_clients_update(
    whole, no_forge, client, tmp_path
):
    for name, host in ("demo-lib", []), ("demo-app", ["demo-lib"]), ("demo-other", []):
        whole.recipe(name, host=host, run=host)
    build, public = ("build", "demo-app", "demo-other"), tmp_path / "public"
    whole.run(*build)
    whole.run("publish", public)
    user = User(client, install_clients()[client], tmp_path, conda_forge())
    options = "-p", "./llm", "--override-channels", "-c", public.as_uri()
    user.run("create", *options, "demo-app", "demo-other")

    whole.change("demo-lib")
    raised = whole.run("derive", "--published", public).stdout.split()[1::2]
    assert raised == ["recipes/demo-app/recipe.yaml", "recipes/demo-lib/recipe.yaml"]
    whole.run(*build)
    assert "2 packages were published" in whole.run("publish", public).stdout
    user.run("update", "--all", *options)
    assert (user.prefix / "share/demo-lib").read_text() == "demo-lib edited"
    assert list(user.prefix.glob("conda-meta/demo-app-*_1.json"))
