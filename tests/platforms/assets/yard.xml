<?xml version="1.0" encoding="UTF-8"?>
<Logic>
  <Rebirth pos="1.1 0 2.3"/>
  <Rebirth pos="-7.7 0 0.1"/>
  <Track name="default">
    <Waypoint pos="0.1 0 0.7"/>
    <Waypoint pos="3.3 0 -1.9"/>
    <Waypoint pos="-2.6 0 4.2"/>
  </Track>
</Logic>
