"""The dashboard's view for comparing groups. Workers import `jobs`, so nothing heavy is imported here."""
