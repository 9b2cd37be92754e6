// Dates in a zone with daylight saving time, and the text that Date.parse accepts.
process.env.TZ = "America/New_York";
const texts = ["2024-03-10", "2024-03", "2024", "2024-03-10T02:30", "2024-11-03T01:30:00", "2024-02-30",
  "2024-03-10T12:00:00.123456Z", "2024-03-10T24:00:00+05:30", "2024-03-10 12:00:00", "2024-03-10 12:00Z",
  "2024-13-01", "-000001-01-01T00:00:00Z", "-000000-01-01T00:00:00Z", "+275760-09-13T00:00:00.001Z",
  "March 5, 2024", "5 March 2024 2:30 pm", "Tue, 05 Mar 2024 14:30:00 GMT", "3/5/2024", "2024/3/5 1:02:03",
  "Tue Mar 05 2024 14:30:00 GMT+0100 (Central European Standard Time)", "Mar 5 99 12:00 AM PST", "5-Mar-2024",
  "2024-3-5", "March 2024", "Mar 5", "1/2", "12", "garbage", "", "March 5 2024 nonsense", "1 Jan 1970 00:00 -0130"];
for (const text of texts) console.log(JSON.stringify(text), new Date(text));

for (const time of [0, 1710054000000, 1730611800000, 1730615400000, 951782400000, -1e12]) {
  const date = new Date(time);
  console.log(String(date), "|", date.toUTCString(), "|", date.toLocaleString("en-US"),
    date.getTimezoneOffset(), date.getDay(), Date.parse(String(date)) === time);
}
const date = new Date(2023, 0, 31, 25, -1);
console.log(date.setMonth(1), date.setDate(0), date.setUTCHours(1, 2, 3, 4), JSON.stringify(date));
console.log(new Date(-8.64e15), new Date(8.64e15 + 1), Date.UTC(99), new Date(NaN).setFullYear(2000));

// Offsets that were looked up in one zone are not used in the next.
process.env.TZ = "Asia/Tokyo";
console.log(String(new Date(0)), new Date(1710054000000).getHours());
