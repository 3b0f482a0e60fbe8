# Lists what a C program relies on in the preprocessed header, one fact to a line.

# A declaration on one line, without the names of its parameters.
function plain(text) {
    gsub(/[ \t]+/, " ", text)
    sub(/^ /, "", text)
    gsub(/\(\*/, "(@", text)
    gsub(/[ *]+[a-z_0-9]+,/, "&@", text)
    gsub(/[ *]+[a-z_0-9]+\);/, "&@", text)
    gsub(/[a-z_0-9]+,@/, ",", text)
    gsub(/[a-z_0-9]+\);@/, ");", text)
    gsub(/\(@/, "(*", text)
    return text
}

/^#define RW_/ { print; next }
/^#/ || /^ *[{]? *$/ { next }

/^(typedef )?(enum|struct|union) [a-z_0-9]+ *[{]? *$/ {
    owner = $0
    sub(/ *[{] *$/, "", owner)
    fields = 0
    # A struct may gain fields at its end if its size is passed with it, or if the library makes it
    # and lends it singly by pointer.
    grows = owner ~ /enum | rw_(port|diagnostic|map_counts|output|stats|call|move|turn|sweep|animation|shot|strike)$/
    next
}

/^}/ {
    print owner " " $0 (grows ? "" : " has " fields " fields")
    owner = ""
    next
}

owner ~ /enum / { print owner ": " $1, $2, $3; next }

{ declaration = declaration " " $0 }

/;/ {
    declaration = plain(declaration)
    if (owner != "" && ++fields == 1 && declaration == "size_t size;") grows = 1
    print (owner == "" ? "" : owner ", field " fields ": ") declaration
    declaration = ""
}
