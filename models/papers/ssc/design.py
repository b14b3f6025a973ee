"""The paper's settings and ours, apart from the code so that a page can quote them cheaply."""

MODELS = (1, 2)
"""Each is also the code of the lowest functional class that its flag counts: II, then III."""
TEST_SHARE = 0.2
ENCODED_TEST_SHARE = 0.3
HIDDEN_UNITS = 3
EPOCHS = 400
BATCH = 90
TREES = 20
DEPTH = 10
ENCODED_DEPTH = 5

# The rest are ours.
STARTS = 5
LEARNING_RATES = (0.001, 0.01)
AUTOENCODER = "autoencoder"
# The paper gives no layers. A code of one unit would lose one of the two inputs.
AUTOENCODER_LAYERS = (4, 2, 4)
