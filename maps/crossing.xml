<?xml version="1.0" encoding="UTF-8"?>
<!-- A camp behind a wall in the west, and a line of crates that faces the open ground in the east. -->
<Logic>
  <Rebirth pos="4 0 16"/>
  <Rebirth pos="4 0 24"/>

  <Floor points="0 0, 60 0, 60 40, 0 40"/>

  <!-- The camp's wall -->
  <Blocked points="10 11, 11 11, 11 29, 10 29"/>
  <!-- Crates -->
  <Blocked points="30 7, 31.5 7, 31.5 8.5, 30 8.5"/>
  <Blocked points="28 11.5, 29.5 11.5, 29.5 13, 28 13"/>
  <Blocked points="27 16, 28.5 16, 28.5 17.5, 27 17.5"/>
  <Blocked points="27 22.5, 28.5 22.5, 28.5 24, 27 24"/>
  <Blocked points="28 27, 29.5 27, 29.5 28.5, 28 28.5"/>
  <Blocked points="30 31.5, 31.5 31.5, 31.5 33, 30 33"/>
  <!-- A barn -->
  <Blocked points="49 4, 55 4, 55 14, 49 14"/>
</Logic>
