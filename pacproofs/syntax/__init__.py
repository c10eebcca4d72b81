"""Mathematics as people type it and read it: one reader, and the typesetter that it reads back."""
