"""A spec file and its report, as release 0.2.0 read and wrote them."""

import json
from pathlib import Path

import pacproofs
from pacproofs.report import Report

STORED = Path(__file__).parents[1] / "stored" / "0.2.0"
REPORT = json.loads((STORED / "report.json").read_text(encoding="utf-8"))


def test_the_report_opens_whole_and_its_witnesses_replay():
    assert Report.model_validate(REPORT).model_dump(mode="json", exclude_unset=True) == REPORT
    assert [witness.confirmed for witness in pacproofs.replay(STORED / "report.json").witnesses] == [True] * 6


def test_the_claims_keep_their_verdicts():
    report = pacproofs.verify(STORED / "claims.toml", jobs=1)
    assert [claim.verdict for claim in report.claims] == [claim["verdict"] for claim in REPORT["claims"]]
