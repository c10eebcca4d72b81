"""Finding what earns marks in the files that students get, by their content and whatever they are called.

unpacking   a file as the texts in it: those of an archive, a notebook, a page or a swap file
answers     what in a text may be a written answer
functions   what in a text may be the code that a question asks for
copies      the lines of the solution, which are looked for as they stand
search      marks each of those as the grader would, and reports what earns anything
"""
