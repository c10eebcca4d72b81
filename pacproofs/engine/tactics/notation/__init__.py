"""What a textbook uses without comment about shattering, the VC dimension and the growth function.

laws       derives those facts through the kernel, once for all classes and sets
mentions   finds the notation in a goal, where it has been written out, and takes the laws there
"""
