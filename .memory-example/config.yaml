format: 1
project: shop
