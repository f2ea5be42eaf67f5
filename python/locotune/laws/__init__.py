"""The language of users' laws: checking, lowering for the interpreter in C, and printing."""
