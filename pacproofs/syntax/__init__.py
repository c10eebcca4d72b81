"""Mathematics as people type it and read it: one reader, and the typesetter that it reads back.

Text becomes a formula in five steps, each in a file of its own:

    grammar.py     splits it into lexemes, and later parses the tokens, with Lark
    tokens.py      gives each lexeme one spelling, pairs the brackets and bars, and has notation.py name symbols
    reader.py      turns the parse tree into the written tree, knowing the names in scope (vocabulary.py),
                   with sets.py for sets, calls.py for functions and binders.py for \\sum and \\Pr
    products.py    does that for a run of factors (runs.py), where a text can be read in two ways;
                   factors.py reads one factor, and words.py says what a word in it stands for
    strict.py      prints the written tree in the strict syntax, which is all that the checker ever sees

answers.py reads what stands round a formula in an answer, as in "N = 840 examples", and habits.py gives its rarer
meanings. declarations.py reads a declared name, and prose.py finds the numbers in a task's words. latex.py is the
typesetter.
"""
