"""rocm-smi, which knows a card by its files in sysfs alone."""

import json


def test_rocm_smi_lists_each_card(vgpu, maths):
    shown = "--showbus", "--showproductname", "--showmeminfo", "vram", "--json"
    run = vgpu("--gfx gfx1100,gfx90a --fault memory-full=1", maths / "bin/rocm-smi", *shown)
    assert run.code == 0, run.err
    first, second = json.loads(run.out).values()
    assert (first["PCI Bus"], first["GFX Version"]) == ("0000:03:00.0", "gfx1100")
    assert (second["PCI Bus"], second["GFX Version"]) == ("0000:04:00.0", "gfx90a")
    assert first["VRAM Total Used Memory (B)"] == "0"
    assert second["VRAM Total Used Memory (B)"] == second["VRAM Total Memory (B)"] != "0"
