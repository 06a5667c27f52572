"""Small bundled samples and seeded generators."""
