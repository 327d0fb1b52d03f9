preset: minimal
