"""A small file of each kind, as its producer writes it. The tests read them, and the fuzzer starts from them."""

SPECIMENS = {
    "current.acmi": """\ufeffFileType=text/acmi/tacview
FileVersion=2.2
0,ReferenceTime=2024-8-6T9:05:00.1234567Z
0,Title=Red Flag\\, day 2
0,Comments=One line\\
#99 and its continuation
// a01,T=9|9|9
b0,T=1|1|2000,Type=Navaid+Static+Bullseye,Color=Blue
#0.5
a01,T=1.5|2.5|3000|0|0|90,Type=Air+FixedWing,Name=F-16C,Pilot=Ann,CallSign=VIPER 1,Group=Viper,Color=Blue
c01,T=1.6|2.6|100,Type=Ground+AntiAircraft,Name=SA-6,Coalition=Allies,Color=Red
0,ReferenceLongitude=30
0,ReferenceLatitude=40
#1.5
a01,T=1.502||3.01e3|100|200,oddity,IAS=200
d01,Name=AGM-88,Parent=a01,T=1.502|2.5|3000,Type=Air+Missile
0,Event=Message|a01|Magnum\\, SA-6
#2.5
a01,T=|2.501|
d01,T=1.503|2.51|2900
0,Event=Destroyed|c01|
-c01
-d01
#3.5
d01,T=1.5|2.5|3000,Type=Misc+Decoy+Flare
0,Event=Timeout|SourceId:a01|AmmoType:FOX2|TargetId:c01|Outcome:Miss
""",
    "episodes.acmi": "FileType=text/acmi/tacview\r\nFileVersion=2.1\r\n"
    + 2 * "".join(f"#{step}\r\nA0100,T=120.00{step}|60|6000,Name=F16,Color=Red\r\n" for step in range(4)),
    "legacy.acmi": """FileType=text/acmi/tacview
FileVersion=1.4
MissionTime=2009-06-01T10:00:00Z
LatitudeOffset=41
LongitudeOffset=36
Coalition=Allies,Red
Coalition=Enemies,Blue
#0.00
+3a,?,10,1,tr,F-5E,Pilot #1,CAP 1,?
3a,2.5,7.5,400.00,0.0,3.1,332.9
@ignored
#1.00
3a,2.501,,410,,,
+3b,3a,40,1,tr,AIM-9M,,?,?
3b,2.501,7.5,410,0,0,0
#2.00
!20,3b
""",
    "plain.csv": """time,id,lat,lon,alt_ft,side,name
2026-03-01T10:00:00Z,007,48.1,-2.5,10000,Blue,"Zoë, lead"
2026-03-01T12:00:10+02:00,007,48.11,-2.5,10100,Blue,"Zoë, lead"
2026-03-01T10:00:05Z,8,48.2,-2.6,9000,Green,
""",
    "european.csv": """Flug;am Morgen
Date;Time;Id;Latitude;Longitude;Alt [m]
24.03.2026;23:59:50;a;48,1;2,5;1.234,5
25.03.2026;00:00:00;a;48°06'36''N;2,5;1.240,5
""",
    "crowd.tsv": "time\tid\tx_m\ty_m\n0.4\t1\t0\t0\n0.8\t1\t0.5\t0\n0.4\t2\t3\t4\n",
    "opensky.csv": """time,icao24,lat,lon,callsign,baroaltitude,geoaltitude,lastposupdate
1626098400,3c4591,51.46,-0.44,BOX413  ,10668.0,10843.26,1626098399.0
1626098410,3c4591,51.46,-0.44,BOX413  ,10668.0,10843.26,1626098399.0
1626098420,3c4591,51.47,-0.40,BOX413  ,10660.0,10843.26,1626098419.5
""",
    "traffic.csv": """,timestamp,icao24,latitude,longitude,groundspeed,track,callsign,altitude
0,2018-05-30 15:21:38+00:00,484506,52.32,4.73,155,3,TRA051,1000
1,2018-05-30 15:21:48+00:00,484506,52.33,4.73,155,3,TRA051,2000
""",
    "flightradar24.csv": """Timestamp,UTC,Callsign,Position,Altitude,Speed,Direction
1738079844,2025-01-28T15:57:24Z,KITE11,"35.05,-118.15",1000,100,0
1738079854,2025-01-28T15:57:34Z,KITE11,"35.06,-118.15",2000,100,0
""",
    "garmin.csv": """#airframe_info, log_version="1.00", airframe_name="Cessna 172S",
#yyy-mm-dd, hh:mm:ss,   hh:mm,  ident,  degrees,   degrees, ft Baro, ft msl,  kt
  Lcl Date, Lcl Time, UTCOfst, AtvWpt, Latitude, Longitude,    AltB, AltMSL, IAS
          ,         ,        ,       ,         ,          ,   961.5,       ,   0
2011-08-12, 09:59:07,  -05:00,       ,    47.84,    -96.61,   961.5,   1000,  90
2011-08-12, 09:59:17,  -05:00,       ,    47.85,    -96.61,  1961.5,   2000,  90
2011-08-12, 09:59:27,  -05:00,       ,    47.86,    -9""",
    "tacview.csv": """ISO time,Unix time,Id,Longitude,Latitude,Altitude,Roll,Name,Pilot,Color
2011-06-02T05:00:00Z,1306990800,102,41.6,41.5,304.8,0,F-15C,Ann,Blue
2011-06-02T05:00:10Z,1306990810,102,,41.51,609.6,,,,
""",
    "logger.gpx": """<?xml version="1.0"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1"><rte><rtept lat="1" lon="2"/></rte><trk><name>D-EABC</name><trkseg>
<trkpt lat="51.4" lon="13.8"><time>2015-01-01T08:29:40Z</time><fix>none</fix></trkpt>
<trkpt lat="51.5" lon="13.9"><ele>304.8</ele><time>2015-01-01T08:29:50Z</time></trkpt></trkseg><trkseg>
<trkpt lat="51.51" lon="13.9"><ele>609.6</ele><time>2015-01-01T09:30:00+01:00</time></trkpt>
</trkseg></trk></gpx>
""",
    "track.kml": """<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>
<Placemark><name>Airport</name><Point><coordinates>-121,38,0</coordinates></Point></Placemark>
<Placemark><name>N123</name><gx:Track><when>2023-12-10T16:15:30Z</when><gx:coord>-121.8 38.28 304.8</gx:coord>
</gx:Track></Placemark><Placemark><name>N123</name><gx:MultiTrack><gx:Track>
<when>2023-12-10T16:15:40Z</when><gx:coord>-121.8 38.29 609.6</gx:coord></gx:Track></gx:MultiTrack></Placemark>
</Document></kml>
""",
    "points.kml": """<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>N456</name><Folder><name>Route</name>
<Placemark><name>16:15:30</name><TimeStamp><when>2023-12-10T16:15:30+00:00</when></TimeStamp>
<Point><coordinates>-121.8,38.28,304.8</coordinates></Point></Placemark>
<Placemark><name>16:15:40</name><TimeStamp><when>2023-12-10T16:15:40+00:00</when></TimeStamp>
<Point><coordinates> -121.8, 38.29, 609.6 </coordinates></Point></Placemark></Folder>
<Folder><name>Trail</name><Placemark><LineString><coordinates>1,2 3,4</coordinates></LineString></Placemark></Folder>
</Document></kml>
""",
    "glider.igc": """AXXX001
HFDTEDATE:311209,01
HFPLTPILOTINCHARGE:Ann
HFGIDGLIDERID:ZK-GAB
B2359450000000N00000000EV0000000000
B2359553830000S17606000WA0030000305
B0000053830600S17606000WA0060000610
B00001538312""",
    "trace.json": """{"icao": "ac671b", "r": "N899", "t": "B739", "timestamp": 1738703622.5, "trace": [
[1.5, 16.77, -88.03, 1000, 150, 0, 0, 0, {"flight": "DAL18 "}], [11.5, 16.78, -88.03, 2000, 150, 0, 0, 0, null]]}
""",
    "line.geojson": """{"type": "FeatureCollection", "features": [{"type": "Feature", "id": "g1",
"geometry": {"type": "LineString", "coordinates": [[5, 50, 304.8], [5, 50.01, 609.6]]},
"properties": {"coordTimes": ["2020-01-01T00:00:00Z", "2020-01-01T00:00:10Z"]}}]}
""",
}
