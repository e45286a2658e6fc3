"""From a request in plain words to dials, holds, limits and liked titles."""
