"""Sphinx settings: sphinx-build docs build/html"""

import sknlpsim

project = "sknlpsim"
release = sknlpsim.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "numpydoc"]
default_role = "literal"
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_default_options = {"members": True, "inherited-members": True}
numpydoc_show_class_members = False


def skip_foreign(app, what, name, member, skip, options):
    """Keep the methods of our private bases, and leave out those of dependencies."""
    module = getattr(member, "__module__", None) or ""
    return skip or not module.startswith("sknlpsim") or name.endswith("_request")


def setup(app):
    app.connect("autodoc-skip-member", skip_foreign)
