"""One strategy's play of one shoe: the value of every action, and the choices that are made."""
