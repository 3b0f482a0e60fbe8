<tileset tilewidth="8" tileheight="8" objectalignment="center">
 <tileoffset x="1" y="-1"/>
 <tile id="1" type="Blocked"><image width="8" height="16"/><properties><property name="hard" value="true"/></properties></tile>
</tileset>
