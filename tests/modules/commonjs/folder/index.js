module.exports = "index";
return;
