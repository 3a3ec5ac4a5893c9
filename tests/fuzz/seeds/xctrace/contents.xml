<?xml version="1.0"?>
<trace-toc><run number="1"><info><target>
<device platform="iOS" model="Phone 9" name="secret phone" os-version="26.0"/>
<process name="game (beta)" pid="42"/><environment><item key="TOKEN" value="secret"/></environment>
</target><summary><start-date>2026-01-02T04:04:05.000+01:00</start-date>
<value>Induced GPU Performance State: Medium</value></summary></info>
<data><table schema="metal-gpu-intervals"/><table schema="gpu-performance-state-intervals"/></data>
</run></trace-toc>
