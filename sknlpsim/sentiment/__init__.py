"""The sentiment of words and sentences."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.sentiment._classifier import PolarityClassifier
from sknlpsim.sentiment._lexicon import load_lexicon

__all__ = ["PolarityClassifier", "load_lexicon"]
use_public_paths(__name__)
