<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'><schema name="gpu-performance-state-intervals"><col><mnemonic>start</mnemonic></col><col><mnemonic>duration</mnemonic></col><col><mnemonic>gpu-performance-state</mnemonic></col><col><mnemonic>is-induced</mnemonic></col></schema>
<row><start-time>0</start-time><duration>9500</duration><gpu-performance-state id="1" fmt="Medium">Medium</gpu-performance-state><boolean>1</boolean></row>
</node></trace-query-result>
<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[1]'><schema name="device-thermal-state-intervals"><col><mnemonic>start</mnemonic></col><col><mnemonic>duration</mnemonic></col><col><mnemonic>thermal-state</mnemonic></col><col><mnemonic>track-label</mnemonic></col></schema>
<row><start-time>0</start-time><duration>9900</duration><thermal-state id="1">Fair</thermal-state><string>Current</string></row>
</node></trace-query-result>
