"""Each feature through each interface, as a ratio to a peer in the same run."""
