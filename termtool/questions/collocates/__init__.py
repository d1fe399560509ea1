"""The words that go with a pattern: in its windows, beside a near-synonym, or by relation."""
