"""Finding what earns marks in the files that students get, by their content and whatever they are called.

unpacking   a file as the texts in it: those of an archive, a notebook, a page or a swap file
layout      where a text names a question, and the rows and sections that belong to the name
prose       which sentences state something, and which only ask, instruct or hold a place
essays      the paragraphs under a question's heading
answers     what in a text may be a written answer
functions   what in a text may be the code that a question asks for
copies      the lines of the solution, which are looked for as they stand
search      marks each of those as the grader would, and reports what earns anything

The patterns here only pick out text that may be an answer. What that text means is left to the question's own marking.
"""
