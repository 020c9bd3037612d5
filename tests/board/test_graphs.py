"""Boards from graphs, their invented shapes, and their surveys."""

import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest
import shapely

from riskkit import Board, MapError, load_map
from tests.board.test_shipped import assert_picture_matches_graph, shapes_of


def countryside(count, placed):
    """Towns on a jumbled triangular grid, with a tenth of their roads closed."""
    draw = random.Random(count)
    graph = nx.triangular_lattice_graph(14, 32) if count > 20 else nx.triangular_lattice_graph(3, 8)
    graph = nx.convert_node_labels_to_integers(graph.subgraph(sorted(graph)[:count]))
    graph.remove_edges_from(draw.sample(sorted(graph.edges), len(graph.edges) // 10))
    for facts in graph.nodes.values():
        x, y = facts.pop("pos")
        facts["continent"] = f"Zone {x // 3:.0f}-{y // 4:.0f}"
        if placed:
            facts["pos"] = x + draw.uniform(-0.3, 0.3), y + draw.uniform(-0.3, 0.3)
    return Board.from_graph(graph)


def test_a_board_comes_back_from_its_graph():
    board = load_map("2210")
    again = Board.from_graph(board.graph)
    for fact in ("name", "neighbors", "continents", "terrain", "cards"):
        assert getattr(again, fact) == getattr(board, fact)


def test_arcs_bonuses_and_positions():
    graph = nx.DiGraph([(1, 2), (2, 1), (2, 3), (3, 4), (4, 1)])
    nx.set_node_attributes(graph, {1: "North", 2: "North", 3: "South", 4: "South"}, "continent")
    nx.set_node_attributes(graph, {1: (0, 1), 2: (1, 1), 3: (1, 0), 4: (0, 0)}, "pos")
    board = Board.from_graph(graph, "Square", bonuses={"south": 5})
    assert board.neighbors == {"1": ("2",), "2": ("1", "3"), "3": ("4",), "4": ("1",)}
    assert [zone.bonus for zone in board.continents.values()] == [1, 5]
    (left, top), (right, bottom) = board.drawing.anchors["1"], board.drawing.anchors["3"]
    assert left < right and top < bottom
    assert {(r.source, r.target) for r in board.drawing.routes if r.one_way} == {
        ("2", "3"),
        ("3", "4"),
        ("4", "1"),
    }
    assert board.survey.continents["South"].entrances == (("2", "3"),)


@pytest.mark.parametrize(
    ("graph", "bonuses", "message"),
    [
        ({"A": "B"}, None, "takes a networkx graph"),
        (nx.Graph([(1, "1")]), None, "'1' is defined twice"),
        (nx.Graph([(1, 2), (2, 2)]), None, "cannot border itself"),
        (nx.path_graph(501), None, "at most 500"),
        (nx.path_graph(2), {"Asia": 1}, "no continent 'Asia'"),
    ],
)
def test_a_bad_graph_is_refused(graph, bonuses, message):
    with pytest.raises(MapError, match=message):
        Board.from_graph(graph, bonuses=bonuses)


@pytest.mark.parametrize("count", [20, 255])
@pytest.mark.parametrize("placed", [True, False])
def test_boards_without_shapes_get_honest_roomy_tiles(count, placed):
    board = countryside(count, placed)
    assert len(board.territories) == count
    assert_picture_matches_graph(board, gap=2)
    assert min(board.drawing.room.values()) > 15
    assert len(board.drawing.routes) < 0.1 * board.graph.number_of_edges() / 2


@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(2), nx.empty_graph(5), nx.complete_graph(8), nx.star_graph(15), nx.path_graph(40)],
    ids=str,
)
@pytest.mark.parametrize("heaped", [True, False])
def test_awkward_graphs_are_drawn(graph, heaped):
    graph = graph.copy()
    if heaped:
        nx.set_node_attributes(graph, (0, 0), "pos")
    board = Board.from_graph(graph)
    assert_picture_matches_graph(board, gap=2)
    assert all(
        shape.contains(shapely.Point(board.drawing.anchors[t])) for t, shape in shapes_of(board).items()
    )
    assert board.survey.plot().layout.width == 900


def test_a_mark_on_a_border_points_across_it():
    drawing = load_map("classic").drawing
    (at, east), (same, west) = drawing.crossing("Alberta", "Ontario"), drawing.crossing("ontario", "alberta")
    assert at == same and min(east, 360 - east) < 10 and abs(west - 180) < 10
    with pytest.raises(ValueError, match="have no border"):
        drawing.crossing("Peru", "Japan")


def test_bonus_per_border_on_the_classic_board():
    survey = load_map("classic").survey
    assert {zone: held.bonus_per_border for zone, held in survey.continents.items()} == {
        "Australia": 2,
        "North America": Fraction(5, 3),
        "Asia": Fraction(7, 5),
        "Europe": Fraction(5, 4),
        "South America": 1,
        "Africa": 1,
    }
    assert survey.to_frame().loc["Europe"].tolist() == [5, 7, 4, 8, 1.25]


def test_chokepoints_count_shortest_paths():
    survey = Board.from_graph(nx.path_graph("ABCDE")).survey
    assert survey.chokepoints == pytest.approx({"C": 4 / 6, "B": 3 / 6, "D": 3 / 6, "A": 0, "E": 0})
    assert list(survey.chokepoints) == list("CBDAE")


def test_cuts_agree_with_trying_every_set():
    survey, smaller = load_map("teaching").survey, []
    for size in (1, 2, 3):
        splitting = (
            gone for gone in combinations(survey.board.territories, size) if len(survey.parts(gone)) > 1
        )
        expected = [gone for gone in splitting if not any(set(cut) < set(gone) for cut in smaller)]
        assert survey.cuts(size) == expected
        smaller += expected
    assert (survey.cut_territories, survey.cut_borders) == (("Kelp",), (("Kelp", "Lagoon"),))
    with pytest.raises(ValueError, match="the limit is"):
        load_map("classic").survey.cuts(5)
