"""Find keys that are in view before their tasks are accepted.

Equal numbers prove nothing, since a given may coincide with a key. The proof is that both come
from one formula, or that they move together from variant to variant. Where nothing varies, a
number must be computed, and too distinctive to be chance.
"""
