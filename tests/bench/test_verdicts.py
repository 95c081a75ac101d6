import json
from xml.etree import ElementTree

import pytest

from rocm_bench import outcome_of
from rocm_bench.chart import as_svg, share_of_target
from rocm_bench.gpu_code import compare_spills
from rocm_bench.kernel_metadata import Kernel
from rocm_bench.report import as_json, as_table
from rocm_bench.results import Figure, Outcome, Target
from rocm_stack.system.errors import StackError

FASTER = Target(1, of_peer=True, at_least=True)


@pytest.mark.parametrize(
    ("ours", "peer", "target", "met"),
    [
        (110, 478, Target(110), True),
        (111, 478, Target(110), False),
        (8, 10, Target(0.8, of_peer=True), True),
        (9, 10, Target(0.8, of_peer=True), False),
        (11, 10, FASTER, True),
        (9, 10, FASTER, False),
    ],
)
def test_the_table_the_json_and_the_chart_agree(ours, peer, target, met):
    figure = Figure("<a> & b", "s", ours, peer, target)
    outcomes = [Outcome("demo", (figure,))]
    assert outcomes[0].passed == met
    assert as_table(outcomes).split("|")[-2].strip() == ("met" if met else "MISSED")
    assert json.loads(as_json(outcomes))["benchmarks"]["demo"]["figures"][0]["met"] == met
    assert (share_of_target(figure) <= 1) == met
    assert figure.name in ElementTree.fromstring(as_svg([figure])).itertext()


def test_the_chart_keeps_a_long_bars_number_and_loads_nothing():
    chart = ElementTree.fromstring(as_svg([Figure("slow", "s", 30, target=Target(10))]))
    assert "300%" in chart.itertext()
    assert not [key for part in chart.iter() for key in part.attrib if key.endswith("href")]


def test_figures_with_no_target_give_an_empty_chart():
    assert "aside" not in ElementTree.fromstring(as_svg([Figure("aside", "s", 1)])).itertext()


def test_a_failure_is_no_pass_and_keeps_the_figures_before_it():
    def figures():
        yield Figure("first", "s", 1)
        raise StackError("The peer crashed.", "try again.")

    outcome = outcome_of("demo", figures())
    assert not outcome.passed
    table = as_table([outcome])
    assert "| first " in table and "demo was NOT MEASURED: The peer crashed." in table


def test_a_run_that_is_stopped_has_shown_its_figures(capsys):
    def figures():
        yield Figure("first", "s", 1, 2)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outcome_of("demo", figures())
    assert "first: 1 s, and the peer 2 s" in capsys.readouterr().err


def test_only_a_spill_that_the_peer_lacks_counts():
    clean, spills = Kernel(96, 0, 0), Kernel(256, 4, 20)
    ours = dict.fromkeys(["mul_mat_q<1>", "mul_mat_q<2>", "mul_mat_q<3>", "rope"], spills)
    peer = {"mul_mat_q<1>": clean, "mul_mat_q<2>": spills, "rope": clean}
    verdict, *_ = compare_spills("Quantised matmul", ours, peer)
    assert (verdict.ours, [*verdict.details["worse"]]) == (1, ["mul_mat_q<1>"])
    assert [*verdict.details["spill_uncompared"]] == ["mul_mat_q<3>"]
    with pytest.raises(StackError, match="No kernel of flash attention"):
        list(compare_spills("Flash attention", ours, peer))


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("mul_mat_q<1, true>", {"mul_mat_q<1>": 0, "mul_mat_q<2>": 9}),
        ("mul_mat_q<1>", {"mul_mat_q<1, true>": 9, "mul_mat_q<1, false>": 0}),
    ],
)
def test_a_template_argument_that_one_release_lacks_hides_no_spill(name, peer):
    peer = {each: Kernel(256, spills, 4 * spills) for each, spills in peer.items()}
    verdict, *_ = compare_spills("Quantised matmul", {name: Kernel(256, 4, 16)}, peer)
    assert [*verdict.details["worse"]] == [name]
