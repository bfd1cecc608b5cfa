10 PRINT N%; T$(3); X; Y
