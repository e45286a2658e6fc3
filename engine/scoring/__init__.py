"""Who is asking, and how much they would like each item, with every dial at rest."""
