"""The game in the terminal. How a round goes is left to the simulator's `Table`."""
