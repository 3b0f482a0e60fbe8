<!-- A yard with a shed in the middle. Positions are x y z in metres; outlines are x z. -->
<Logic>
  <Floor points="0 0, 30 0, 30 20, 0 20"/>
  <Blocked points="11 7, 19 7, 19 13, 11 13"/>
  <Rebirth pos="2 0 18"/>
  <Rebirth pos="28 0 18"/>
  <Track name="around">
    <Waypoint pos="8 0 4"/>
    <Waypoint pos="22 0 4"/>
    <Waypoint pos="22 0 16"/>
    <Waypoint pos="8 0 16"/>
  </Track>
</Logic>
