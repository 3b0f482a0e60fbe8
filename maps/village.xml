<?xml version="1.0" encoding="UTF-8"?>
<!-- A village green with a well, and a cottage at each corner. -->
<Logic>
  <Floor points="0 0, 30 0, 30 24, 0 24"/>

  <!-- The cottages -->
  <Blocked points="1 1, 6 1, 6 5, 1 5"/>
  <Blocked points="24 1, 29 1, 29 5, 24 5"/>
  <Blocked points="1 19, 6 19, 6 23, 1 23"/>
  <Blocked points="24 19, 29 19, 29 23, 24 23"/>
  <!-- The well -->
  <Blocked points="14.5 11, 15.5 11, 16 12, 15.5 13, 14.5 13, 14 12"/>
</Logic>
