# Your CSV, TSV or XLSX file.
_target_: riskcurve.datasets.table.TableDataset
path: null  # the file
column: null  # the outcome; a list for a vector
inputs: null  # the columns to predict from
categories: null  # those inputs that are codes, though written as numbers
text: null  # a column of documents to predict from
success: null  # the level that counts as 1
trials: null  # a column with the trials behind each count of successes
exposure: null  # a column with the time or size behind each count of events
count: null  # a column that says how often each row occurs
test: null  # a file to score on
test_share: 0.25  # set aside to score on, with inputs and no test file; 0 scores on the training rows
sheet: null  # a workbook's sheet, by name or number
header: true  # false names the columns 1, 2, ...
encoding: null  # null reads UTF-8, UTF-16 with a BOM, or Windows-1252
delimiter: null  # comma, semicolon, tab or pipe; null finds it
decimal: null  # point or comma; null finds it
missing: null  # the cells that mean missing, in place of the usual ones (NA, NaN, -, ...)
skip_rows: null  # row numbers to leave out
strip: ""  # characters to remove from the ends of numbers, such as a unit
footer: true  # notes after a blank row below the table are left out
