"""Bookkeeping on folds: sums, products, means, sizes and extremes. All of it is derived through the kernel.

conditions  derives theorems with no context, and then shows the conditions that they gathered
laws        what is true of every finite sum or product
summands    multiplies out the body of a sum or a mean
indices     chooses how the index of a range is counted
normal      gives the spellings of one quantity one normal form
relations   relates folds in that form, such as two over ranges that differ by a term
survey      finds the folds that bear on a goal, and says what their form shows
termwise    gathers the sums of a comparison into one, and compares each of its terms with 0
comparing   chooses what to compare in that way, and does the like for products
extremes    shows that a max or a min has a value
counts      says when a count is 0
sizes       what the form of a set says of its size
"""
