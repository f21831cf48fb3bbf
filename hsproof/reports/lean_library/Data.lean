-- A node, a positive entry, a negative entry, and a subtree of zeros.
def N := Tree.node
def P (a : Nat) := Tree.leaf a 0
def M (a : Nat) := Tree.leaf 0 a
def O := Tree.leaf 0 0
