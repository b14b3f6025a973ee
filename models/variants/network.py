"""The residue contact network and the paper's seven measures of centrality."""

import networkx as nx
import numpy as np
import pandas as pd
from biotite.structure import AtomArray
from scipy.spatial import KDTree

# In angstroms. The paper's RINerator rolls a probe over added hydrogens; of the cut-offs on heavy
# atoms, this one overlaps its network most.
CONTACT_DISTANCE = 3.9


def find_contacts(atoms: AtomArray, distance: float = CONTACT_DISTANCE) -> np.ndarray:
    """Each pair of residue numbers with atoms this close, lower first. Chain neighbours count."""
    close = KDTree(atoms.coord).query_pairs(distance, output_type="ndarray")
    pairs = np.sort(atoms.res_id[close], axis=1)
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)


def centralities(graph: nx.Graph) -> pd.DataFrame:
    """One row per node of a connected, unweighted graph, scaled as igraph scales them."""
    # In an undirected graph, Kleinberg's authority is the leading eigenvector.
    authority = pd.Series(nx.eigenvector_centrality_numpy(graph)).abs()
    measures = {
        "degree": dict(graph.degree),
        "betweenness": nx.betweenness_centrality(graph),
        "closeness": nx.closeness_centrality(graph),
        "constraint": nx.constraint(graph),
        "pagerank": nx.pagerank(graph, tol=1e-10, max_iter=1000),
        "authority": authority / authority.max(),
        "core": nx.core_number(graph),
    }
    return pd.DataFrame(measures).sort_index()
