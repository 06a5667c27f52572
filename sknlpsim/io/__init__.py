"""Read files and folders into documents."""

from sknlpsim._stored._paths import use_public_paths
from sknlpsim.io._chapters import read_chapters
from sknlpsim.io._documents import iter_documents, read_documents

__all__ = ["iter_documents", "read_chapters", "read_documents"]
use_public_paths(__name__)
