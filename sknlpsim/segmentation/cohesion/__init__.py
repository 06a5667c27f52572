"""An exact search over the lexical cohesion of segments."""
