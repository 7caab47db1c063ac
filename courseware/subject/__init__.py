"""All that is about trees in a lesson. `course.registry` reads these lists."""

from courseware.course.registry import functions

FIXTURES = [
    ("lab", f"{__name__}.fixtures.lab:Lab"),
    ("cp-table", f"{__name__}.fixtures.cp_table:CpTable"),
    ("points", f"{__name__}.fixtures.points:PointsFixture"),
    ("subtrees", f"{__name__}.fixtures.subtrees:Subtrees"),
    ("tool-points", f"{__name__}.fixtures.tool_points:ToolPoints"),
    ("tree", f"{__name__}.fixtures.tree:WholeTree"),
]

TASKS = [
    ("cuts", f"{__name__}.tasks.cuts:CutsTask"),
    ("tree-code", f"{__name__}.tasks.tree_code:TreeCodeTask"),
    ("splits", f"{__name__}.tasks.splits:SplitsTask"),
]

QUANTITIES = [
    entry
    for module, names in {
        "cp": "root_errors relative_drop step_cp absolute relative row_cp filled",
        "effective_alpha": "effective_alpha weakest without",
        "fit": "gap diagnosis variance_part error_parts",
        "lab": "band at_most defensible row_at rises",
        "nested": "drawn_subtree",
        "pictures": "score_chart intervals staircase score_lines tree_by_price",
        "points": "grow split_at best_splits stump points_in leaf_counts held_out_errors "
        "regions regions_by_price",
        "price": "price",
        "selection": "least_xerror one_se_limit one_se cp_plot "
        "band_limit within_band smallest_within",
        "standard_error": "standard_error",
        "subtree_path": "r_alpha cheapest path never_kept kept_by trial_prices",
        "whole_tree": "links cut after_cuts pruned_at stopped tree_path",
    }.items()
    for entry in functions(f"{__name__}.quantities.{module}", names)
]
