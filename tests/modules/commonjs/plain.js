exports.where = [module.id === __filename, module.parent === require.main, module.loaded];
