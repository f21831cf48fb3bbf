"""All halfspaces, intersections of two, and functions on a few variables; jobs in shards."""

from hsproof.enumeration.counting import CensusResult, census
from hsproof.enumeration.executors import run_shards
from hsproof.enumeration.listing import ClassData, load_class, read_class
from hsproof.enumeration.orbits import Halfspace, Member, members
from hsproof.enumeration.store import ShardStore

__all__ = [
    "CensusResult",
    "ClassData",
    "Halfspace",
    "Member",
    "ShardStore",
    "census",
    "load_class",
    "members",
    "read_class",
    "run_shards",
]
