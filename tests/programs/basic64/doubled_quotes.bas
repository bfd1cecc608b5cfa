' Within quotes, two stand for one, as in a spreadsheet.
OPEN "SHEET.TMP" FOR OUTPUT AS #1: WRITE #1, "said ""hi"", left", "", 7: CLOSE
OPEN "SHEET.TMP" FOR INPUT AS #1: LINE INPUT #1, row$: PRINT row$
SEEK #1, 1: INPUT #1, remark$, empty$, n: PRINT remark$; "|"; empty$; "|"; n
