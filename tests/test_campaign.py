"""The campaign, its committed table, and the page made from it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import dynregret as dr
from scripts import campaign, claims_page, records
from scripts.known_instances import KNOWN, Known
from scripts.searches import SEARCHES

TABLE = records.read(campaign.TABLE)
FIGURES = records.ROOT / "figures"
CLAIM, PRINTED = "ogd.smooth", "greedy.function-variation-printed"


@pytest.fixture
def run(tmp_path):
    """Run the command on threads, and return the table that it wrote."""

    def command(*arguments):
        with ThreadPoolExecutor(1) as threads:
            campaign.main([*arguments, "--table", str(tmp_path / "table.json")], threads)
        return records.read(tmp_path / "table.json")["claims"]

    return command


def test_every_claim_has_searches_and_an_entry():
    assert SEARCHES.keys() == TABLE["claims"].keys() == dr.claims.keys() >= KNOWN.keys()
    assert all(SEARCHES.values())
    assert not campaign.surprises(TABLE["claims"])


@pytest.mark.parametrize("claim", TABLE["claims"])
def test_each_entry_replays(claim):
    stored = TABLE["claims"][claim]
    fresh = records.plain(campaign.entry("\n".join(stored["code"]), stored["origin"]))
    assert not list(records.differences(stored, fresh, claim, 0, 1.5e-4))


def test_processes_and_threads_agree():
    with ThreadPoolExecutor(3) as threads:
        on_threads = campaign.campaign([CLAIM], 40, 3, threads)
    assert on_threads == campaign.campaign([CLAIM], 40, 3)
    assert on_threads[0][CLAIM]["verdict"] == "holds" and not on_threads[1]


def test_a_short_campaign_keeps_what_a_longer_one_found(run):
    longer = run(CLAIM, "--evaluations=100")
    assert run(CLAIM, "--evaluations=1") == longer
    assert run("ogd.smooth-sharp", "--evaluations=1")[CLAIM] == longer[CLAIM]


def test_a_refuted_true_claim_fails_the_campaign(run, monkeypatch):
    monkeypatch.setitem(vars(dr.claims[CLAIM]), "bound", lambda q: 0)
    with pytest.raises(
        SystemExit, match=r"(?s)should be 'holds', but this is 'violated'.*dr\.play"
    ):
        run(CLAIM, "--evaluations=10")


def test_a_false_claim_that_survives_is_a_surprise():
    assert campaign.surprises({PRINTED: {"verdict": "holds", "code": []}})


def test_a_failing_task_is_named_and_the_others_are_kept(run, monkeypatch, tmp_path):
    monkeypatch.setitem(KNOWN, CLAIM, [Known("dr.Linear([])", "dr.Ball()", "dr.OGD()", "0")])
    with pytest.raises(SystemExit, match=r"known instance 0: ValueError.*no rounds"):
        run(CLAIM, "--evaluations=10")
    assert CLAIM in records.read(tmp_path / "table.json")["claims"]


@pytest.mark.parametrize("argument", ["no.such-claim", "--evaluations=0", "--seed=-1"])
def test_bad_arguments_write_nothing(run, argument, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        run(argument)
    assert not list(tmp_path.iterdir())


def test_the_page_has_one_row_for_every_claim_with_the_false_ones_apart():
    true, false = claims_page.page(FIGURES, TABLE).split("## Printed lines that are false")
    for name, claim in dr.claims.items():
        row = f"\n| `{name}`<br>"
        assert (true.count(row), false.count(row)) == ((0, 1) if claim.known_false else (1, 0))
    assert "not searched" not in true + false


def test_the_page_links_a_claim_to_the_notebooks_that_check_it(tmp_path):
    record = {"verdicts": {"case": [{"id": CLAIM}]}, "proofs": {}}
    records.write(tmp_path / "data" / "03_x.json", record)
    (row,) = [row for row in claims_page.page(tmp_path, TABLE).splitlines() if "03_x" in row]
    assert row.startswith(f"| `{CLAIM}`") and "[3](../notebooks/03_x.ipynb)" in row


def test_the_committed_page_is_current():
    assert claims_page.PAGE.read_text(encoding="utf-8") == claims_page.page(FIGURES, TABLE)
