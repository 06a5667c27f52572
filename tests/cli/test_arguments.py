"""The parser imports no estimator, so it repeats their defaults; they must agree."""

import inspect
import re

import pytest

import sknlpsim
from sknlpsim.cli import main


@pytest.mark.parametrize(
    ("command", "owner", "parameters"),
    [
        ("cluster", "StoryClusterer", "threshold time_scale window"),
        ("match", "match_names", "threshold n_matches"),
        ("split", "PassageSplitter", "max_length min_length overlap length"),
        ("summarize", "OpinionSummarizer", "max_words kind"),
        ("themes", "ThemeExtractor", "n_themes"),
    ],
)
def test_help_gives_the_defaults_of_the_estimator(command, owner, parameters, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = " ".join(capsys.readouterr().out.partition("options:")[2].split())
    signature = inspect.signature(getattr(sknlpsim, owner))
    for name in parameters.split():
        flag = name.replace("_", "-")
        shown = re.search(rf"--{flag} .*?\(default: (.*?)\)", options)[1]
        default = signature.parameters[name].default
        assert shown == str(default).lower().removesuffix(".0")
