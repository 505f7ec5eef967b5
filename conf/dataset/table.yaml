# Your CSV, TSV, Parquet or XLSX file.
_target_: riskcurve.datasets.table.TableDataset
path: null  # the file
column: null  # the outcome; a list for a vector
inputs: null  # the columns to predict from; all takes every other column
categories: null  # those inputs that are codes, though written as numbers
text: null  # a column of documents to predict from
probability: null  # a column with your own model's chance of success, to judge and to recalibrate
success: null  # the level that counts as 1
trials: null  # a column with the trials behind each count of successes
exposure: null  # a column with the time or size behind each count of events
event: null  # with lifetimes, a column with 1 or yes where one ended, and 0 or no where it was cut short
count: null  # a column that says how often each row occurs
group: null  # a column whose values each get a parameter of their own; row makes each row a group
se: null  # with groups, a column with each row's known standard error
better: higher  # with groups, whether a higher or a lower value is the better
cluster: null  # with inputs, a column whose equal values mark rows that belong together, such as one patient's
reference: null  # the group, or the level of an input, that the others are compared with; a list for several inputs; null takes the first
complete: null  # columns in which a row needs a value, so that the cells of a sweep use the same rows
test: null  # a file to score on; with inputs, its rows need no outcome to get a prediction
test_share: 0.25  # with inputs and no labelled test file, the share that each fold holds out; 0 scores on the training rows
sheet: null  # a workbook's sheet, by name, or by its number among the visible ones
header: true  # false names the columns 1, 2, ...
encoding: null  # null reads UTF-8, UTF-16 with a BOM, or Windows-1252
delimiter: null  # comma, semicolon, tab or pipe; null finds it
decimal: null  # point or comma; null finds it
dates: null  # day_first or month_first, for dates such as 01/02/2024; null finds it, or asks
case: merge  # Oslo and oslo are one label; keep keeps them apart
missing: null  # the cells that mean missing, in place of the usual ones (NA, NaN, -, ...)
skip_rows: null  # row numbers to leave out
strip: ""  # characters to remove from the ends of numbers, such as a unit
footer: true  # notes after a blank row below the table are left out
