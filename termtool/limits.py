"""The stated limits. docs/limits.md lists each with its reason."""

MAX_DOCUMENT_BYTES = 256 << 20
MAX_TOKEN_BYTES = 65_535
MAX_EXPANSION = 200  # unpacked size over packed size ...
FREE_EXPANSION_BYTES = 32 << 20  # ... once an archive unpacks to more than this
MAX_LABELS = 2**31 - 2  # terms, and documents
MAX_FIELDS = 1_000
MAX_YAML_BYTES = 1 << 20
MAX_YAML_DEPTH = 20
MAX_EXPRESSION_DEPTH = 100
MAX_EXPRESSION_SIZE = 10_000  # plain erasers in one expression, with names written out
MAX_WINDOW = 1_000
MAX_UNSEEN_CELLS = 100_000_000  # that add-k may turn positive
REGEX_SECONDS = 5.0  # for one document, and as much again for each 5 MB of it
MAX_DENSITY_TERMS = 1_000  # in one query of search --model density: the time grows with their cube
MAX_DENSITY_ERASERS = 5  # 512 dimensions; six would need 1,504
MAX_RHO_BYTES = 100_000_000  # past this, density.npz holds only the mixtures
MAX_UTF16_TABLE_BYTES = 16 << 20  # tables and record files are decoded in blocks of this size
MAX_DIMS = 2_000  # of SVD vectors, and of word2vec text
MAX_COMPARED_ERASERS = 30  # 435 pairs
MAX_RELATIONS = 100  # that `cluster` groups documents by
MAX_CLUSTERS = 100
MAX_SAMPLE_TOKENS = 500_000  # from which `cluster WORD` learns its term vectors
MAX_FITTED_DOCUMENTS = 10_000  # that place the clusters; the rest join the nearest
MAX_REGEX_REPEATS = 100_000  # the regex module writes counted repeats out in memory
