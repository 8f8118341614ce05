# The headers have plain comments. Doxygen wants them marked: the file's, a leading one, a trailing one.
1s|^/\* |/** @file\n * |
s|^( *)/\* |\1/** |
s|([;,] +)/\* |\1/**< |
# A word in the margin heads a paragraph.
/^ \* (Errors|Ownership|Threads|Structs) /s|^ \* ([A-Za-z]+) +| *\n * **\1.** |
